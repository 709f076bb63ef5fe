# PREFIX is where clpc is installed. Python also needs the package clpc.
PREFIX ?= /usr/local
PYTHON ?= python3
TARGETS ?= native,spirv

.PHONY: python java
python: saxpy.py
	$(PYTHON) sample.py

java: classes/Sample.class
	java --enable-native-access=ALL-UNNAMED -Djava.library.path="$(PREFIX)/lib" -cp classes Sample

saxpy.py Saxpy.java: saxpy.cl
	"$(PREFIX)/bin/clpc" $< -t $(TARGETS) -o $@ -MD -MF $@.d

classes/Sample.class: Sample.java Saxpy.java
	javac -d classes -sourcepath "$(PREFIX)/share/clpc/java" $^

-include *.d
