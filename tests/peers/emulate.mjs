// Starts the emulator on a free loopback port and prints its URL. Arguments: its api.js, its seed as JSON.
// This uses the library, since the package's own command needs a newer Node than 20.
import { pathToFileURL } from "node:url";

const [library, seed] = process.argv.slice(2);
const { createEmulator } = await import(pathToFileURL(library));
const emulator = await createEmulator({
  service: "github",
  hostname: "127.0.0.1",
  port: 0,
  seed: JSON.parse(seed),
});
console.log(emulator.url);

// Standard input closes when the test ends, even if it is killed.
process.stdin.on("end", () => process.exit()).resume();
