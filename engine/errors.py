class LikemeError(Exception):
    """A failure that the person asking can fix. The message names the cause and the remedy."""
