import signal

from crowdagg_core.cli import main

if __name__ == "__main__":
    if signal.getsignal(signal.SIGINT) == signal.SIG_DFL:  # as the package left it while it was imported
        signal.signal(signal.SIGINT, signal.default_int_handler)
    main()
