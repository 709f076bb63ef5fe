# With plain Clang and pkg-config, and with machine code for a fast start.
OPENCLC = $(shell pkg-config --variable=openclc clpc-gcl)
CC = clang

# Or Make would try to link tiles.cl from tiles.cl.c.
.SUFFIXES:

tiles: main.c tiles.cl.c
	$(CC) -Os -Wall $(CFLAGS) $(shell pkg-config --cflags clpc-gcl) $^ \
		$(shell pkg-config --libs clpc-gcl) -o $@

tiles.cl.c: tiles.cl
	$(OPENCLC) -x cl -cl-std=CL1.1 -emit-gcl -t native,spirv --local-size sum_tiles=4x4 -MD -MP $<

-include tiles.cl.d

.PHONY: clean
clean:
	rm -f tiles tiles.cl.c tiles.cl.h tiles.cl.d
