_Pragma("once") + 10
