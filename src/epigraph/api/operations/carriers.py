"""Carriers, routing and runs."""


class CarrierOperations:
    pass
