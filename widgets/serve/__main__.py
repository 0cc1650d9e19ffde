from widgets.serve.cli import main

main()
