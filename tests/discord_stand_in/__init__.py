"""A stand-in for Discord, built on simcord's model of it.

`search` adds the route that simcord lacks. `server` puts that model behind HTTP and a gateway on
loopback, for the real `likeme` process.
"""
