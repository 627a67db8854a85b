"""The part that runs beside the JVM, through `Hermit.ask`."""
