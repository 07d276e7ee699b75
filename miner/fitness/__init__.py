"""The checks of `miner status`: what may make a project's labels wrong, and how many."""
