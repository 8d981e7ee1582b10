# cmake -DPROGRAM=... -DVERSION=... -P man.cmake: writes motifscan.1 with each command's --help.

function(read_help variable)
  execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE text RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${PROGRAM} ${ARGN} --help failed")
  endif()
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

read_help(overview)
string(REGEX MATCHALL "\n  [a-z]+ " names "${overview}")
list(FILTER names EXCLUDE REGEX motifscan) # the examples
foreach(name ${names})
  string(STRIP "${name}" name)
  read_help(help ${name})
  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" help "${help}")
  string(APPEND COMMANDS ".SS ${name}\n.nf\n${help}.fi\n")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/motifscan.1.in motifscan.1 @ONLY)
file(TOUCH motifscan.1)
