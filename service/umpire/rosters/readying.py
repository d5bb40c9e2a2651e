from umpire.games.wh40k.ready import with_ready_inputs as made_ready

__all__ = ["made_ready"]
