typedef struct {
  char flag;
  int amount;
} Packet;

kernel void send(write_only pipe Packet out, int amount) {
  Packet packet = {1, amount};
  write_pipe(out, &packet);
}

kernel void receive(read_only pipe Packet in, read_write image2d_t picture) {
  Packet packet;
  if (read_pipe(in, &packet) == 0) {
    write_imagei(picture, (int2)(0), read_imagei(picture, (int2)(0)) + packet.amount);
  }
}
