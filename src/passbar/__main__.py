from passbar.cli.main import main

main()
