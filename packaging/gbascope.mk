# For a Makefile made from devkitPro's template. Add this as its last line:
#
#     include PREFIX/lib/gbascope/gbascope.mk
#
# It links the sound engine, lets BANK_INCLUDE name a bank from the project's folder or from one of its
# SOURCES, DATA, INCLUDES or MUSIC folders, and compiles a file again when its bank has changed.

GBASCOPE_LIBRARIES := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
GBASCOPE_PROJECT := $(abspath $(dir $(firstword $(MAKEFILE_LIST))))

# The template compiles inside build/, and passes the assembler no path on which to look for the bank.
GBASCOPE_FLAGS := -I$(GBASCOPE_LIBRARIES)/../../include/gbascope \
    $(foreach folder,. $(SOURCES) $(DATA) $(INCLUDES) $(MUSIC),-Wa,-I$(GBASCOPE_PROJECT)/$(folder))

# Only the assembler knows that an object holds a bank, so it lists its own dependencies. Without -pipe they
# would include the compiler's temporary file.
%.o: CFLAGS += $(GBASCOPE_FLAGS) -pipe -Wa,--MD,$(@:.o=.bank.d)
%.o: CXXFLAGS += $(GBASCOPE_FLAGS) -pipe -Wa,--MD,$(@:.o=.bank.d)
-include $(wildcard *.bank.d)
# A bank that has been renamed since then is no error.
%.xmf: ;

LIBS := $(GBASCOPE_LIBRARIES)/gba/libsnd.a $(LIBS)
