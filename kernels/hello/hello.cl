// Greets from each work-item, and leaves its number for the host to check.
kernel void hello(global int* numbers) {
  const int id = (int)get_global_id(0);
  printf("Hello from work-item %d\n", id);
  numbers[id] = id;
}
