// Greets from each work-item, and records whether printf succeeded.
kernel void hello(global int* statuses) {
  const int id = (int)get_global_id(0);
  statuses[id] = printf("Hello from work-item %d\n", id);
}
