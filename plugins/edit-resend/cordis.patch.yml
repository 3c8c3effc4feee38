- insert:
    - id: bridle-edit-resend
      name: dsh-bridle-edit-resend
