"""Reading the files that users bring. `importer.import_paths` is the one way in.

`discovery` finds the files, `formats` recognises each from its content, and one reader per format
streams it as `reading.Item`s.
"""
