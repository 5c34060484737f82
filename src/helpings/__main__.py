from helpings.cli import main

main()
