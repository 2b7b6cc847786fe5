from nada.cli import main

raise SystemExit(main())
