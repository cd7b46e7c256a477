# make              build/libcontroller.a
# make check        tests this build against the recorded episode, and measures it
# make cortex-m4    build-cortex-m4/libcontroller.a, and the flash that it takes
# Run `make clean` after changing flags. For another target, set CC, AR, CFLAGS and BUILD.
# RUN names an emulator for `make check`.

BUILD ?= build
CFLAGS ?= -O2
FLAGS = -std=c11 -Wall -Wextra -fno-math-errno -ffp-contract=fast -ffunction-sections -fdata-sections -I. -Isrc
OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard *.c src/*/*.c src/*/*/*.c))

$(BUILD)/libcontroller.a: $(OBJECTS)
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/run-check: $(BUILD)/check/check.o $(BUILD)/libcontroller.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

check: $(BUILD)/run-check
	$(RUN) $< check/episode.csv

# All that controller_init and controller_step need, with the mathematics library and nothing else.
$(BUILD)/controller.elf: $(BUILD)/libcontroller.a
	$(CC) $(CFLAGS) -nostartfiles --specs=nano.specs -Wl,--gc-sections,-e,controller_step,-u,controller_init $< -lm -o $@

CORTEX_M4 = -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16
cortex-m4:
	$(MAKE) BUILD=build-cortex-m4 CC=arm-none-eabi-gcc AR=arm-none-eabi-ar CFLAGS="$(CORTEX_M4) $(CFLAGS)" \
		build-cortex-m4/controller.elf
	@arm-none-eabi-size build-cortex-m4/controller.elf | awk 'NR == 2 { print "Flash:", $$1 + $$2, "bytes, without the self-test" }'

clean:
	rm -rf build build-cortex-m4

.PHONY: check cortex-m4 clean
