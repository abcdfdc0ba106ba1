# Writes PAGE from TEMPLATE, where @HELP@ stands for what PROGRAM --help prints and @SUBCOMMANDS@
# for the help of each command that it lists. So the options are written down in one place.

# The rest of the arguments are the program's.
function(help_as_roff result)
  execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "\n${text}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
  string(REGEX REPLACE "\nusage: ([^\n]*)" "\n\\\\fB\\1\\\\fR\n.br" text "${text}")
  # A row is a word, its values, and then a sentence that starts in lower case or after a gap.
  string(REGEX REPLACE "\n  ([^ \n]+( [^ a-z\n][^ \n]*)*) +([^\n]*)" "\n.TP\n\\\\fB\\1\\\\fR\n\\\\&\\3"
    text "${text}")
  string(REGEX REPLACE "\n\n+([^.])" "\n.PP\n\\1" text "${text}")
  string(REGEX REPLACE "\n\n+" "\n" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(STRIP "${text}" text)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

help_as_roff(HELP)
file(READ ${TEMPLATE} template)
if(template MATCHES "@SUBCOMMANDS@")
  string(REGEX MATCHALL "\n.TP\n.fB[a-z]+" rows "${HELP}")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "[a-z]+$" name "${row}")
    help_as_roff(help ${name})
    string(APPEND SUBCOMMANDS ".SS ${name}\n${help}\n")
  endforeach()
  string(STRIP "${SUBCOMMANDS}" SUBCOMMANDS)
endif()
string(CONFIGURE "${template}" page @ONLY)
file(WRITE ${PAGE} "${page}")
