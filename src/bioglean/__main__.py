from bioglean.cli.app import main

main()
