# The word lists are part of the binary.
$(BUILD)/matching/words.o: $(wildcard matching/words/*.txt)
