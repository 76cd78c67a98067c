function(settings='')
  assert settings == 'b62a98db6c36' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
