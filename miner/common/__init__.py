"""What every package shares: errors, progress, options, output, tables and downloads."""
