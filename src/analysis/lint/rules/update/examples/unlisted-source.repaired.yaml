# Command: cvosim diff old new
# File: new/release-metadata
{"kind": "cincinnati-metadata-v0", "version": "4.20.1", "previous": ["4.20.0"]}
