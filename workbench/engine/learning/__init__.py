"""Independence tests, structure search and fitting."""
