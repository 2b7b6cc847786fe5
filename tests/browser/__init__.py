"""Being a package, this folder closes its browser before other tests start event loops of their own."""
