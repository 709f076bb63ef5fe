CLPC = $(shell pkg-config --variable=clpc clpc)
CXXFLAGS = -std=c++17 $(shell pkg-config --cflags clpc)
LDLIBS = $(shell pkg-config --libs clpc)

app: main.o scale_data.o
	$(CXX) $^ $(LDLIBS) -o $@

main.o: main.cpp scale.hpp
	$(CXX) $(CXXFLAGS) -c $< -o $@

# clpc writes both files, and leaves the header alone unless a signature changes.
scale.hpp: scale_data.cpp ;
scale_data.cpp: scale.cl
	$(CLPC) -t native,spirv $< -o scale.hpp --data $@ -MD -MP

-include scale.d
