- insert:
    - id: bridle-steer
      name: dsh-bridle-steer
