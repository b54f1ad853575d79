"""What every stage stands on: networks, model folders, safe writes and progress."""
