from click import ClickException


class InputError(ClickException):
    """A manifest, corpus or checkpoint cannot be used. The message says why and what to do."""
