"""What any program needs: atomic files, digests, fingerprints, migrations, progress and memory."""
