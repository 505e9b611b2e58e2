"""The server behind `florentine serve`. The page that it serves is in `static`."""
