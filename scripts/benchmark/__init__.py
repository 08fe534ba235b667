"""Times every feature through every interface. Each part is a module with `measure(scales)`."""
