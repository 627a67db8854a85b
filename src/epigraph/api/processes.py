"""For child processes that must not outlive the service."""

import os
import threading
import time


def exit_with_parent() -> None:
    """End this process within a second of its parent, however busy it is."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
