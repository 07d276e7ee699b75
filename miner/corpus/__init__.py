"""Mining many projects into one database, on this machine or on a Dask cluster."""
