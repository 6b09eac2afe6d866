"""Running a pipeline over a stream of records: in this process, in workers or on Ray."""
