from computer_use.entry import main

main()
