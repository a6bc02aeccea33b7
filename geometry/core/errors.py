"""How Stonewright refuses input, and how it says that it worked round something."""


class StonewrightError(ValueError):
    """A refusal. The message names the cause and the remedy, and nothing has been changed."""


class StonewrightWarning(UserWarning):
    """Something was missing or unusable, and Stonewright went on with a stand-in."""
