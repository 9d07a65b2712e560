from bot.examples.torch_nightly.command import main

main(prog_name="python -m bot.examples.torch_nightly")
