"""The `@bot` commands as text: what there is, and what a comment asks for. No I/O."""
