pintick_add_test(tune_test LINK pintick_analysis
  SOURCES search_test.cpp protocol_test.cpp candidates_test.cpp replay_test.cpp)
pintick_add_script_test(tune_command command.sh)
pintick_add_script_test(tune_files files.sh)
pintick_add_script_test(tune_stopping stopping.sh)
pintick_add_script_test(tune_vasp vasp.sh)
pintick_add_script_test(tune_espresso espresso.sh QUIET)
pintick_add_script_test(tune_slurm slurm.sh QUIET $<TARGET_FILE:where>)
