"""The form of `Params` that a running part is given."""

from racer.api import Params


@Params.register
class RunningParams:
    """A `Params` with no `__getattr__`, which would make CPython slow to read every parameter.

    `Fault.caught` words the error for an undeclared parameter instead.
    """

    __init__ = Params.__init__
    __setattr__ = Params.__setattr__
