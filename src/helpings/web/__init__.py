"""The replay viewer, the human seat and the report. Each page is one self-contained file."""
