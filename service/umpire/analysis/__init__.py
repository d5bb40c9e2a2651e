"""Tables made of many odds: army against army, what a stratagem is worth, and the worked conversions."""
