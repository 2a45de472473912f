"""Tables of records: reading what people have, and writing what reads back."""
