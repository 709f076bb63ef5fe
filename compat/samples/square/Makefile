# A Makefile as it would be on macOS. Only the two compilers are others.
OPENCLC = openclc
CC = gcl-clang

.SUFFIXES:
BITCODE = $(patsubst %,square.cl.%.bc,i386 x86_64 gpu_32 gpu_64)

square: main.o square.cl.o $(BITCODE)
	$(CC) -framework OpenCL -o $@ main.o square.cl.o

%.o: %.c square.cl.h
	$(CC) -c -Os -Wall -arch x86_64 $(CFLAGS) -o $@ $<

square.cl.c square.cl.h: square.cl
	$(OPENCLC) -x cl -cl-std=CL1.1 -cl-auto-vectorize-enable -emit-gcl $<

square.cl.%.bc: square.cl
	$(OPENCLC) -x cl -cl-std=CL1.1 -Os -arch $* -emit-llvm -o $@ -c $<

.PHONY: clean
clean:
	rm -f square *.o *.bc square.cl.c square.cl.h
