"""Signal handling for tests that interrupt a child process."""

import signal


def default_action(number):
    """A `preexec_fn` that gives a signal its default action.

    A child would otherwise inherit an ignored SIGINT from a background job, or an ignored SIGHUP from nohup.
    """
    return lambda: signal.signal(number, signal.SIG_DFL)
