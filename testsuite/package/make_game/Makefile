# Builds as devkitPro's template does: it runs itself again inside build/, finds its sources through VPATH, and
# passes the compiler no path but -iquote. PREFIX is gbascope's installation.
SOURCES := source
DATA := data
CFLAGS := -mcpu=arm7tdmi -mthumb -O2 -g -ffreestanding -iquote $(CURDIR)/include
LIBS := $(PREFIX)/lib/gbascope/gba/libruntime.a -lgcc

ifneq (build,$(notdir $(CURDIR)))

export VPATH := $(CURDIR)/$(SOURCES) $(CURDIR)/$(DATA)
.PHONY: build
build:
	@mkdir -p $@
	@$(MAKE) --no-print-directory -C $@ -f $(CURDIR)/Makefile

else

game.elf: main.o
	arm-none-eabi-gcc -mthumb -nostdlib -T $(PREFIX)/lib/gbascope/gba/rom.ld $^ $(LIBS) -o $@
%.o: %.c
	arm-none-eabi-gcc -MMD -MP -MF $*.d $(CFLAGS) -c $< -o $@
-include main.d

endif

include $(PREFIX)/lib/gbascope/gbascope.mk
