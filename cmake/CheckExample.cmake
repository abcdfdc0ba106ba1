# Fails unless the page PAGE holds the program EXAMPLE to the letter.
file(READ ${PAGE} page)
file(READ ${EXAMPLE} example)
string(FIND "${page}" "${example}" found)
if(found EQUAL -1)
  message(FATAL_ERROR "${PAGE} no longer shows ${EXAMPLE}; copy it in again")
endif()
